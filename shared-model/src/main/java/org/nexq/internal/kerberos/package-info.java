/** NEX's Kerberos: keys from passwords, tickets, and the request that presents a ticket in CONNECT. */
@NullMarked
package org.nexq.internal.kerberos;

import org.jspecify.annotations.NullMarked;
