package org.nexq.plugins.rankinglegacy;

import java.util.List;
import org.nexq.model.Before;
import org.nexq.model.Inline;
import org.nexq.model.Max;
import org.nexq.model.Since;
import org.nexq.model.U16;
import org.nexq.model.U32;

/** A category's number. NEX 1 sends it as a list of one. */
@Inline
public record Category(
        @Before("2.0") @Max(1) List<@U16 Integer> list,
        @Since("2.0") @U32 long number) {
    /** Returns it in both forms. */
    public static Category of(long id) {
        return new Category(List.of((int) id), id);
    }

    /** Returns the number, from whichever form this version has. */
    public long id() {
        return list.isEmpty() ? number : list.get(0);
    }
}
