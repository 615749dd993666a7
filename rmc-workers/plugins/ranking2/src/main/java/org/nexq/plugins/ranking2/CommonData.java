package org.nexq.plugins.ranking2;

import org.nexq.model.QBuffer;

/** What is shown beside each of a player's scores. */
public record CommonData(
        String name, @QBuffer byte[] mii, @QBuffer byte[] data) {
    static final CommonData NONE = new CommonData("", new byte[0], new byte[0]);

    private static final int WITH_MII = 0x1;

    boolean isWithinLimits() {
        return name.codePointCount(0, name.length()) <= 16 && mii.length <= 256 && data.length <= 100;
    }

    CommonData with(int options) {
        return (options & WITH_MII) != 0 ? this : new CommonData(name, new byte[0], data);
    }
}
