/** Tests plugins from JUnit, with no processes or sockets. Start at {@link org.nexq.testkit.TestServer}. */
@NullMarked
package org.nexq.testkit;

import org.jspecify.annotations.NullMarked;
