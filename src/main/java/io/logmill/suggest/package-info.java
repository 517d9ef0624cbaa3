/** Writes a pipeline file for a sample of a log. */
@NullMarked
package io.logmill.suggest;

import org.jspecify.annotations.NullMarked;
