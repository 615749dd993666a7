package org.nexq.internal.config;

/**
 * The {@code demo} section.
 *
 * @param accounts whether the demo accounts stand in when there is no accounts file
 * @param allowPublic whether they may be served off loopback, though their passwords are published
 */
public record DemoConfig(
        @Setting("true") boolean accounts, @Setting("false") boolean allowPublic) {}
