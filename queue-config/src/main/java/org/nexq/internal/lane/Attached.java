package org.nexq.internal.lane;

/**
 * A registering worker's last line on the front's socket, once it has opened its lane. Opening loads much of Chronicle,
 * and calls would wait for that if the worker had joined its pool before.
 */
public record Attached() {}
