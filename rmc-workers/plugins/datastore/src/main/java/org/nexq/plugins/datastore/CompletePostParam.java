package org.nexq.plugins.datastore;

import org.nexq.model.U64;

/** Says how the upload of a new object went. */
public record CompletePostParam(@U64 long dataId, boolean success) {}
