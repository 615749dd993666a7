/** What the workers and the front agree on for the embedded file server. */
@NullMarked
package org.nexq.internal.transfer;

import org.jspecify.annotations.NullMarked;
