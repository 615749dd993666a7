package org.nexq.internal.launcher.commands;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.nexq.internal.launcher.options.DirOption;
import org.nexq.internal.launcher.process.Installation;
import org.nexq.internal.process.Failure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The start script makes the class data sharing archive before this runs, so all that is left is to say how it went. */
@Command(
        name = "optimize",
        description = {
            "Make the class archive, with which every process starts faster.",
            "A server's first start does this by itself, if it may write to the installation. Otherwise run this"
                    + " as a user who may, after installing NexQ or updating Java."
        })
public final class OptimizeCommand implements Callable<Integer> {
    @Mixin
    DirOption dir = new DirOption();

    @Override
    public Integer call() {
        Path archive = Installation.classArchive();
        if (!Files.exists(archive)) {
            throw Failure.runtime(
                    "Cannot make " + archive + "; run this as the user who installed NexQ, without NEXQ_OPTIMIZE.");
        }
        if (archive.toFile().length() == 0) {
            throw Failure.runtime("This Java failed to make a class archive; to try again, delete " + archive + ".");
        }
        System.out.println("The class archive is " + archive + ".");
        return 0;
    }
}
