/** The three PRUDP packet formats: their layouts, signatures and checksums. Nothing here knows about connections. */
@NullMarked
package org.nexq.internal.prudp.packet;

import org.jspecify.annotations.NullMarked;
