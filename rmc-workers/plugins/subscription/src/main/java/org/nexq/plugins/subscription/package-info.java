/** The stock {@code subscription} plugin: players' data for friends and watchers, protocol 117. */
@NullMarked
package org.nexq.plugins.subscription;

import org.jspecify.annotations.NullMarked;
