package io.logmill.config.format;

import io.logmill.api.FileFormat;
import org.jspecify.annotations.Nullable;

/**
 * All settings for writing a data file.
 *
 * @param tsfile null unless the format is TsFile
 * @param plugin null unless a plug-in supplies the format
 */
public record FormatSettings(
        FormatKind kind,
        TextLayout text,
        Compression compression,
        Timestamps timestamps,
        @Nullable TsFileLayout tsfile,
        @Nullable FileFormat plugin) {}
