/**
 * The types that travel in NEX calls, the marks that lay a record out on the wire, and a game's settings. Start at
 * {@link org.nexq.model.Codec} and {@link org.nexq.model.Game}.
 *
 * <h2>Compatibility</h2>
 *
 * Users implement {@code Codec}, {@code Data} and {@code Numbered}, which gain only default methods. Enums may gain
 * constants, and annotations elements that have defaults. The records and the kinds of {@code Variant} mirror the wire:
 * should NEX prove to have more, a record keeps its constructors, so make and read them by name, not by pattern.
 */
@NullMarked
package org.nexq.model;

import org.jspecify.annotations.NullMarked;
