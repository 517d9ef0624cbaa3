/** Hadoop's SequenceFile. */
@NullMarked
package io.logmill.format.sequencefile;

import org.jspecify.annotations.NullMarked;
