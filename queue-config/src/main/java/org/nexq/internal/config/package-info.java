/** The config and accounts files: one record per section, and the rules by which all of them are read. */
@NullMarked
package org.nexq.internal.config;

import org.jspecify.annotations.NullMarked;
