package org.nexq.plugins.datastore;

import java.util.List;
import org.nexq.model.U64;

/** Asks for the sizes and versions of objects. */
public record SpecificMetaParam(List<@U64 Long> dataIds) {}
