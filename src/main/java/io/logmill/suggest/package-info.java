/** Help with writing a pipeline: a suggestion for a sample, and the playground that tries one. */
@NullMarked
package io.logmill.suggest;

import org.jspecify.annotations.NullMarked;
