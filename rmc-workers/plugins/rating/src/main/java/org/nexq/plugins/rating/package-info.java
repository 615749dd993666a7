/** The stock {@code rating} plugin: session tokens and common data for rated battles, protocol 118. */
@NullMarked
package org.nexq.plugins.rating;

import org.jspecify.annotations.NullMarked;
