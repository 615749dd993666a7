/** The log of every process: SLF4J calls go in, and lines that are safe to read come out, without making anyone wait. */
@NullMarked
package org.nexq.internal.log;

import org.jspecify.annotations.NullMarked;
