/** The stock {@code health} plugin: the server's health, protocols 18 and 19. */
@NullMarked
package org.nexq.plugins.health;

import org.jspecify.annotations.NullMarked;
