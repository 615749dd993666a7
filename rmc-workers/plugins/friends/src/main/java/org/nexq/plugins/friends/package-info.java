/** The stock {@code friends} plugin: friend lists and presence for Wii U and 3DS, protocols 25, 100, 101 and 102. */
@NullMarked
package org.nexq.plugins.friends;

import org.jspecify.annotations.NullMarked;
