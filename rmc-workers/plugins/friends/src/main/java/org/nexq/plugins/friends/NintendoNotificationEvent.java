package org.nexq.plugins.friends;

import org.nexq.model.AnyData;
import org.nexq.model.Data;
import org.nexq.model.Pid;
import org.nexq.model.TypeName;
import org.nexq.model.U32;
import org.nexq.model.U64;

/** What a console is pushed. The type says which structure the data is. */
public record NintendoNotificationEvent(int type, @Pid long sender, AnyData data) {
    /** The data of the types that have no structure of their own. */
    @TypeName("NintendoNotificationEventGeneral")
    public record General(
            @U32 long param1, @U64 long param2, @U64 long param3, String text) implements Data {
        static final General EMPTY = new General(0, 0, 0, "");
    }
}
