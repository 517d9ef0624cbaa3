/** The settings in a pipeline file that say how rows are laid out in a data file. */
@NullMarked
package io.logmill.config.format;

import org.jspecify.annotations.NullMarked;
