package org.nexq.internal.launcher.inspect.decode;

import java.util.Locale;

/** Shows on standard error how much of a large file has been read: in place on a terminal, and otherwise a line for each tenth. */
final class ProgressBar {
    private static final long LARGE_BYTES = 32 << 20;
    private static final int WIDTH = 40;
    private static final int STANDARD_ERROR = 2;

    private final long totalBytes;
    private final boolean terminal = Libpcap.isatty(STANDARD_ERROR) == 1;
    private int shownPercent;
    private boolean visible;

    ProgressBar(long totalBytes) {
        this.totalBytes = totalBytes;
    }

    void show(long readBytes) {
        if (totalBytes < LARGE_BYTES) {
            return;
        }
        int percent = (int) Math.min(100, 100 * readBytes / totalBytes);
        if (terminal ? percent > shownPercent || !visible : percent / 10 > shownPercent / 10) {
            int filled = WIDTH * percent / 100;
            System.err.printf(
                    Locale.ROOT,
                    terminal ? "\r[%s%s] %3d%%" : "[%s%s] %3d%%%n",
                    "#".repeat(filled),
                    " ".repeat(WIDTH - filled),
                    percent);
            shownPercent = percent;
            visible = terminal;
        }
    }

    /** Makes room for other output. */
    void erase() {
        if (visible) {
            System.err.print("\r\u001b[K");
        }
        visible = false;
    }
}
