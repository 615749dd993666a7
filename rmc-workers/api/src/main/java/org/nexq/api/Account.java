package org.nexq.api;

import java.util.Objects;

/** A player's credentials. */
public final class Account {
    private final long pid;
    private final String name;
    private final String password;

    private Account(long pid, String name, String password) {
        this.pid = pid;
        this.name = Objects.requireNonNull(name);
        this.password = Objects.requireNonNull(password);
    }

    /** Makes an account. Consoles log in with the decimal pid as the name. */
    public static Account of(long pid, String name, String password) {
        return new Account(pid, name, password);
    }

    /** Returns the principal id. */
    public long pid() {
        return pid;
    }

    /** Returns the name that the player logs in with. */
    public String name() {
        return name;
    }

    /** Returns the NEX password, which never travels: it keys tickets and HPP signatures. */
    public String password() {
        return password;
    }

    @Override
    public String toString() {
        return "Account[pid=" + Long.toUnsignedString(pid) + "]";
    }
}
