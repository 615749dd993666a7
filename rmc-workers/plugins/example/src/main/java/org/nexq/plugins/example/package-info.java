/** The plugin that the demo serves, and the smallest one to learn from. */
@NullMarked
package org.nexq.plugins.example;

import org.jspecify.annotations.NullMarked;
