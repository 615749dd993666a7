package org.nexq.internal.launcher.inspect.doctor;

/**
 * A cause of trouble.
 *
 * @param advice what to change, with the setting that would fit
 */
record Finding(String cause, String advice) {}
