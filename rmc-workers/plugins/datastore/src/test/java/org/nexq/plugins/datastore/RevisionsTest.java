package org.nexq.plugins.datastore;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nexq.model.Codec;
import org.nexq.model.Encoding;
import org.nexq.model.NexReader;
import org.nexq.model.NexVersion;
import org.nexq.model.NexWriter;
import org.nexq.model.ResultRange;

/** Real games send shorter structures than NintendoClients does. */
class RevisionsTest {
    private static final Encoding NEX_3_5 = Encoding.of(NexVersion.parse("3.5")).withStructureHeaders(true);
    private static final Encoding NEX_2_4 = Encoding.of(NexVersion.parse("2.4")).withStructureHeaders(false);

    @ParameterizedTest
    @CsvSource({
        "0, '', false, true, 0",
        "1, 01, true, true, 0",
        "2, 01010000000700, true, true, 1",
        "3, 0000010000000700, false, false, 1",
        "0, 0100010000000700, true, false, 1",
        "4, 010000000000ffff, true, false, 0"
    })
    void aSearchReadsAtEachRevision(int revision, String tail, boolean useCache, boolean countTotal, int types) {
        NexWriter out = new NexWriter(NEX_3_5)
                .beginStructure(revision)
                .u8(1)
                .u32(0)
                .u8(0)
                .u32(1)
                .u32(1001)
                .u16(9)
                .raw(new byte[32])
                .u32(0)
                .u32(0)
                .u8(5)
                .u8(1)
                .value(new ResultRange(0, 10))
                .u8(0)
                .u32(2)
                .raw(HexFormat.of().parseHex(tail))
                .endStructure()
                .u8(42);
        NexReader in = new NexReader(out.toByteArray(), NEX_3_5);
        SearchParam read = in.value(SearchParam.class);

        assertThat(List.of(
                        read.recipients(),
                        read.dataType(),
                        read.minRatingCount(),
                        read.useCache(),
                        read.countTotal(),
                        read.dataTypes(),
                        in.u8()))
                .isEqualTo(List.of(List.of(1001L), 9, 2L, useCache, countTotal, Collections.nCopies(types, 7), 42));
    }

    @Test
    void withoutHeadersASearchAndAChangeEndAtTheirFirstRevision() {
        assertThat(Codec.of(SearchParam.class).encode(SearchParam.ofPublic(), NEX_2_4))
                .hasSize(67);
        assertThat(Codec.of(SearchParam.class).decode(new byte[67], NEX_2_4).countTotal())
                .isTrue();
        NexReader in = new NexReader(new byte[100], NEX_2_4);
        assertThat(in.value(ChangeMetaParam.class).target()).isEqualTo(PersistenceTarget.NONE);
    }

    @Test
    void aChangeReadsWithoutItsTarget() {
        NexWriter out = new NexWriter(NEX_3_5)
                .beginStructure(0)
                .u64(7)
                .u32(1)
                .string("new")
                .value(Permission.PRIVATE)
                .value(Permission.PRIVATE)
                .raw(new byte[2 + 2 + 4 + 8 + 4 + 2 + 1])
                .value(ChangeMetaParam.Comparison.NONE)
                .endStructure();
        ChangeMetaParam read = Codec.of(ChangeMetaParam.class).decode(out.toByteArray(), NEX_3_5);
        assertThat(List.of(read.name(), read.target())).containsExactly("new", PersistenceTarget.NONE);
    }

    @Test
    void extraDataMayBeMissingAndAnUpdateIsNarrowBeforeNex3() {
        byte[] get = new NexWriter(NEX_3_5)
                .beginStructure(0)
                .u64(7)
                .u32(0)
                .value(PersistenceTarget.NONE)
                .u64(9)
                .endStructure()
                .toByteArray();
        assertThat(Codec.of(GetParam.class).decode(get, NEX_3_5))
                .isEqualTo(new GetParam(7, 0, PersistenceTarget.NONE, 9, Optional.empty()));
        assertThat(Codec.of(UpdateParam.class).decode(HexFormat.of().parseHex("0700000009000000"), NEX_2_4))
                .isEqualTo(new UpdateParam(7, 9, 0, Optional.empty()));
        assertThat(Codec.of(CompleteUpdateParam.class).decode(HexFormat.of().parseHex("07000000020001"), NEX_2_4))
                .isEqualTo(new CompleteUpdateParam(7, 2, true));
    }
}
