package org.nexq.plugins.datastore;

/** An HTTP header, or a field of a form. */
public record KeyValue(String key, String value) {}
