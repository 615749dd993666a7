/**
 * What the front and a worker say to each other over a lane. Each message starts with an {@link
 * org.nexq.internal.envelope.EnvelopeKind}. Calls and their results are flyweights, since they are the hot path; the
 * rest are records.
 */
@NullMarked
package org.nexq.internal.envelope;

import org.jspecify.annotations.NullMarked;
