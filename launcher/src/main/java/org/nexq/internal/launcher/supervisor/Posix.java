package org.nexq.internal.launcher.supervisor;

import com.sun.jna.Library;
import com.sun.jna.Native;

/** The system calls by which a supervisor becomes one of another installation. */
interface Posix extends Library {
    int F_SETFD = 2;
    int FD_CLOEXEC = 1;

    Posix LIBC = Native.load(Posix.class);

    int dup(int descriptor);

    int dup2(int descriptor, int target);

    int close(int descriptor);

    int fcntl(int descriptor, int command, Object... argument);

    int execve(String path, String[] arguments, String[] environment);

    int waitpid(int pid, int[] status, int options);
}
