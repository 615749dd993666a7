package org.nexq.plugins.datastore;

import java.util.List;
import org.nexq.model.Codec;
import org.nexq.model.DateTime;
import org.nexq.model.Encoding;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;
import org.nexq.model.ResultRange;

/**
 * Games add a field at each of the revisions 1 to 3. From NEX 4, and from NintendoClients at any version, all three come
 * at revision 0.
 */
final class SearchParamCodec implements Codec<SearchParam> {
    private static final int NEWEST = 3;

    @Override
    public SearchParam read(NexReader in) {
        int revision = in.beginStructure();
        int target = in.u8();
        List<Long> owners = in.list(NexReader::pid);
        int ownerType = in.u8();
        List<Long> recipients = in.list(NexReader::pid);
        int dataType = in.u16();
        List<DateTime> times = List.of(in.dateTime(), in.dateTime(), in.dateTime(), in.dateTime());
        long referDataId = in.u32();
        List<String> tags = in.list(NexReader::string);
        int column = in.u8();
        boolean descending = in.u8() != 0;
        ResultRange range = in.value(ResultRange.class);
        int options = in.u8();
        long minRatingCount = in.u32();
        int tail = revision == 0 && mayHaveTail(in.encoding()) && in.remaining() > 0 ? NEWEST : revision;
        boolean useCache = tail >= 1 && in.bool();
        boolean countTotal = tail < NEWEST || in.remaining() == 0 || in.bool();
        List<Integer> dataTypes = tail >= 2 && in.remaining() > 0 ? in.list(NexReader::u16) : List.of();
        in.endStructure();
        return new SearchParam(
                target,
                owners,
                ownerType,
                recipients,
                dataType,
                times.get(0),
                times.get(1),
                times.get(2),
                times.get(3),
                referDataId,
                tags,
                column,
                descending,
                range,
                options,
                minRatingCount,
                useCache,
                countTotal,
                dataTypes);
    }

    @Override
    public void write(NexWriter out, SearchParam search) {
        out.beginStructure(out.encoding().version().atLeast(4, 0) ? 0 : NEWEST)
                .u8(search.target())
                .list(search.ownerIds(), NexWriter::pid)
                .u8(search.ownerType())
                .list(search.recipients(), NexWriter::pid)
                .u16(search.dataType())
                .dateTime(search.createdAfter())
                .dateTime(search.createdBefore())
                .dateTime(search.updatedAfter())
                .dateTime(search.updatedBefore())
                .u32(search.referDataId())
                .list(search.tags(), NexWriter::string)
                .u8(search.orderColumn())
                .bool(search.descending())
                .value(search.range())
                .u8(search.resultOptions())
                .u32(search.minRatingCount());
        if (mayHaveTail(out.encoding())) {
            out.bool(search.useCache())
                    .bool(search.countTotal())
                    .list(search.dataTypes(), (list, type) -> list.u16(type));
        }
        out.endStructure();
    }

    /** Without a header, the bytes that follow may be another parameter's. */
    private static boolean mayHaveTail(Encoding encoding) {
        return encoding.structureHeaders() || encoding.version().atLeast(4, 0);
    }
}
