/** The settings of a pipeline's parser and framing. */
@NullMarked
package io.logmill.config.parser;

import org.jspecify.annotations.NullMarked;
