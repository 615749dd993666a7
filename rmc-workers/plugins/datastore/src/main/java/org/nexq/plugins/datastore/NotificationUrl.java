package org.nexq.plugins.datastore;

/** The three parts of the URL of a file that holds {@code notification id,pid,timestamp}. */
public record NotificationUrl(String url, String key, String query, byte[] rootCertificate) {}
