/** The stock {@code messaging} plugin: mailboxes, protocol 23. */
@NullMarked
package org.nexq.plugins.messaging;

import org.jspecify.annotations.NullMarked;
