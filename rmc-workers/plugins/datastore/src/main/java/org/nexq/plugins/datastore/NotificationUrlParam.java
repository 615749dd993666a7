package org.nexq.plugins.datastore;

/** Asks for the URL of the caller's notification file. The previous one is ignored. */
public record NotificationUrlParam(String previousUrl) {}
