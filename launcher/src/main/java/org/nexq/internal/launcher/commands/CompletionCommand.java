package org.nexq.internal.launcher.commands;

import java.util.concurrent.Callable;
import org.nexq.internal.launcher.options.DirOption;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = {"Print a completion script for bash and zsh.", "Use it with: source <(nexq completion)"})
public final class CompletionCommand implements Callable<Integer> {
    @Mixin
    DirOption dir = new DirOption();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() {
        System.out.println(AutoComplete.bash("nexq", spec.root().commandLine()));
        return 0;
    }
}
