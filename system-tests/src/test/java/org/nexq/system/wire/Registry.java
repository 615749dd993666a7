package org.nexq.system.wire;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Plugin;
import org.nexq.api.Protocol;
import org.nexq.api.Setup;
import org.nexq.model.U8;

/** Writes each close event down, and takes parameters that can be long or deep. */
public final class Registry implements Plugin {
    static final int PROTOCOL = 150;
    static final int CONNECTION_ID = 1;
    static final int COUNT = 2;
    static final int GRAFT = 3;

    /** In the server's working directory. A line is the connection id, the reason and the epoch millisecond. */
    static final String CLOSES = "closes.txt";

    public record Tree(String name, List<Tree> branches) {}

    @Override
    public String name() {
        return "registry";
    }

    @Override
    public void setup(Setup setup) {
        setup.serve(new Service());
        setup.onClose(closed -> Files.writeString(
                Path.of(CLOSES),
                closed.session().connectionId() + " " + closed.reason() + " " + System.currentTimeMillis() + "\n",
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND));
    }

    @Protocol(id = PROTOCOL, name = "Registry")
    public static final class Service {
        @Method(CONNECTION_ID)
        public long connectionId(Call call) {
            return call.caller().connectionId();
        }

        @Method(COUNT)
        public int count(List<@U8 Integer> entries) {
            return entries.size();
        }

        @Method(GRAFT)
        public Tree graft(String name, Tree branch) {
            return new Tree(name, List.of(branch));
        }
    }
}
