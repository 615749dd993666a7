package org.nexq.system.pool;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import org.nexq.api.Method;
import org.nexq.api.Plugin;
import org.nexq.api.Protocol;
import org.nexq.api.Setup;

/** A plugin that answers with a text from its own jar, and fails to set up if that is empty. */
@Protocol(id = Edition.PROTOCOL)
public final class Edition implements Plugin {
    static final int PROTOCOL = 203;
    static final int READ = 1;
    static final String RESOURCE = "edition.txt";

    private String text;

    @Override
    public String name() {
        return "edition";
    }

    @Override
    public void setup(Setup setup) {
        try (InputStream in = Edition.class.getClassLoader().getResourceAsStream(RESOURCE)) {
            text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (text.isEmpty()) {
            throw new IllegalStateException("this edition is blank");
        }
        setup.serve(this);
    }

    @Method(READ)
    public String read() {
        return text;
    }
}
