package org.nexq.system.ops;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.nexq.system.harness.Sandbox;
import org.nexq.system.harness.Tools;

/** Headless Chromium, which can reach loopback and nothing else. */
final class Browser {
    private Browser() {}

    /** Returns a page's document once its scripts have run, and leaves a picture of it in {@code target}. */
    static String render(Sandbox sandbox, URI page) {
        Path home = sandbox.directory().resolve("chromium");
        List<String> line = List.of(
                Tools.require("chromium", "chromium-browser", "google-chrome").toString(),
                "--headless",
                "--no-sandbox",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--disable-background-networking",
                "--disable-dev-shm-usage",
                "--disable-gpu",
                "--user-data-dir=" + home,
                "--window-size=1440,900",
                "--virtual-time-budget=900",
                "--screenshot=" + Path.of("target/dashboard.png").toAbsolutePath(),
                "--dump-dom",
                page.toString());
        return sandbox.start(Map.of("HOME", home.toString()), line).succeeds().out();
    }
}
