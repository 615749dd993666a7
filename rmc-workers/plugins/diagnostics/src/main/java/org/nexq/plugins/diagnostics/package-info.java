/** The stock {@code diagnostics} plugin, for tests and benchmarks: protocol 96. */
@NullMarked
package org.nexq.plugins.diagnostics;

import org.jspecify.annotations.NullMarked;
