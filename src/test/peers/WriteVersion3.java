import java.io.File;
import java.util.List;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.read.common.Path;
import org.apache.tsfile.write.TsFileWriter;
import org.apache.tsfile.write.record.TSRecord;
import org.apache.tsfile.write.record.datapoint.DoubleDataPoint;
import org.apache.tsfile.write.schema.MeasurementSchema;

/** Writes one point each of a plain and of an aligned device, with the last library that writes version 3. */
public class WriteVersion3 {
    public static void main(String[] arguments) throws Exception {
        try (TsFileWriter file = new TsFileWriter(new File(arguments[0]))) {
            file.registerTimeseries(new Path("root.old.plain"), new MeasurementSchema("cpu", TSDataType.DOUBLE));
            file.registerAlignedTimeseries(
                    new Path("root.old.deep.er.aligned"), List.of(new MeasurementSchema("cpu", TSDataType.DOUBLE)));
            file.write(new TSRecord(100, "root.old.plain").addTuple(new DoubleDataPoint("cpu", 0.5)));
            file.writeAligned(new TSRecord(200, "root.old.deep.er.aligned").addTuple(new DoubleDataPoint("cpu", 1.5)));
        }
    }
}
