package org.nexq.internal.front.control;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.status.FrontStatus;

/** The latest events and errors, for operators. A repeat is counted, and moves to the end. */
public final class RecentEvents {
    private static final int KEPT_PER_TOPIC = 25;
    private static final int MAX_LENGTH = 500;

    private final List<FrontStatus.Note> notes = new ArrayList<>();

    public void add(FrontStatus.Note.Topic topic, String fullText) {
        String text = fullText.length() > MAX_LENGTH ? fullText.substring(0, MAX_LENGTH) + "…" : fullText;
        List<FrontStatus.Note> ofTopic =
                notes.stream().filter(note -> note.topic() == topic).toList();
        Optional<FrontStatus.Note> repeated =
                ofTopic.stream().filter(note -> note.text().equals(text)).findAny();
        if (repeated.isPresent() || ofTopic.size() == KEPT_PER_TOPIC) {
            notes.remove(repeated.orElseGet(() -> ofTopic.get(0)));
        }
        notes.add(new FrontStatus.Note(
                System.currentTimeMillis(),
                topic,
                text,
                repeated.map(FrontStatus.Note::count).orElse(0L) + 1));
    }

    public void save(EnvelopeWriter out) {
        out.list(
                notes,
                (o, note) -> o.number(note.atMs())
                        .text(note.topic().name())
                        .text(note.text())
                        .number(note.count()));
    }

    public void load(EnvelopeReader in) {
        notes.clear();
        in.forEach(() -> notes.add(
                new FrontStatus.Note(in.number(), FrontStatus.Note.Topic.valueOf(in.text()), in.text(), in.number())));
    }

    List<FrontStatus.Note> list() {
        return List.copyOf(notes);
    }
}
