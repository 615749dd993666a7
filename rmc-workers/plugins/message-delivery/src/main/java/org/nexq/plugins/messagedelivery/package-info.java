/** The stock {@code message-delivery} plugin: protocol 27. */
@NullMarked
package org.nexq.plugins.messagedelivery;

import org.jspecify.annotations.NullMarked;
