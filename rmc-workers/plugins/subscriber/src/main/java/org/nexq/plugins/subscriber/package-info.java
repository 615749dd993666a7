/** The stock {@code subscriber} plugin: players' statuses and posts to topics, protocol 121. */
@NullMarked
package org.nexq.plugins.subscriber;

import org.jspecify.annotations.NullMarked;
