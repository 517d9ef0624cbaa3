/** The commands of logmill.jar. */
@NullMarked
package io.logmill.cli;

import org.jspecify.annotations.NullMarked;
