/** The types that travel in NEX calls. */
@NullMarked
package org.nexq.model;

import org.jspecify.annotations.NullMarked;
