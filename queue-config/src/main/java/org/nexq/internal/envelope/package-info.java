/**
 * What the front and a worker say to each other over a lane. Each message starts with a {@link
 * org.nexq.internal.envelope.Kind}. Calls and their results are flyweights, since they are the hot path; the rest are
 * records.
 */
@NullMarked
package org.nexq.internal.envelope;

import org.jspecify.annotations.NullMarked;
