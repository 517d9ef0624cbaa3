/** Apache TsFile, the format of IoTDB. */
@NullMarked
package io.logmill.format.tsfile;

import org.jspecify.annotations.NullMarked;
