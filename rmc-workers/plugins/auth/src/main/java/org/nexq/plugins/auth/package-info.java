/** The stock {@code auth} plugin: logins and tickets, protocol 10. */
@NullMarked
package org.nexq.plugins.auth;

import org.jspecify.annotations.NullMarked;
