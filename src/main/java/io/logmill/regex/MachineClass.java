package io.logmill.regex;

import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Generates the subclass of {@link Machine} that runs one plan. It is a hidden class, unloaded with its pattern. */
final class MachineClass {
    static final String NAME = Type.getInternalName(Machine.class) + "Code";
    static final String BASE = Type.getInternalName(Machine.class);

    /** The JIT compiler leaves a method of more than 8,000 bytes to the interpreter. */
    static final int STEPS_PER_METHOD = 72;

    private static final String CONSTRUCTOR = Type.getMethodDescriptor(Type.VOID_TYPE, Type.getType(Plan.class));

    private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    private final List<Object> constants = new ArrayList<>();
    private final Map<Object, Integer> constantNumbers = new HashMap<>();

    private MachineClass() {}

    static Supplier<Machine> define(Plan plan) {
        MachineClass generated = new MachineClass();
        byte[] code = generated.write(plan);
        try {
            Constructor<? extends Machine> constructor = MethodHandles.lookup()
                    .defineHiddenClassWithClassData(code, generated.constants.toArray(), true)
                    .lookupClass()
                    .asSubclass(Machine.class)
                    .getDeclaredConstructor(Plan.class);
            return () -> {
                try {
                    return constructor.newInstance(plan);
                } catch (ReflectiveOperationException e) {
                    throw new LinkageError("Cannot start a pattern's code", e);
                }
            };
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Cannot load a pattern's code", e);
        }
    }

    /** Called by the generated class as it is initialised. */
    static Object[] constantsOf(MethodHandles.Lookup generated) throws IllegalAccessException {
        return MethodHandles.classData(generated, ConstantDescs.DEFAULT_NAME, Object[].class);
    }

    private byte[] write(Plan plan) {
        writer.visit(Opcodes.V17, Opcodes.ACC_FINAL | Opcodes.ACC_SUPER, NAME, null, BASE, null);
        int methods = (plan.size() + STEPS_PER_METHOD - 1) / STEPS_PER_METHOD;
        BitSet entries = StepWriter.entriesOf(plan);
        BitSet marksInUse = plan.marksInUse();
        for (int part = 0; part < methods; part++) {
            MethodVisitor method = writer.visitMethod(Opcodes.ACC_PRIVATE, "part" + part, "(I)I", null, null);
            new StepWriter(this, method, plan, part * STEPS_PER_METHOD, marksInUse).write(entries);
            end(method);
        }
        writeDispatch(methods);
        writeConstructor();
        writeConstants();
        writer.visitEnd();
        return writer.toByteArray();
    }

    /** Loads a static final field, which the JIT compiler treats as a constant. Equal tables share one. */
    void loadConstant(MethodVisitor method, Object value) {
        int number =
                constantNumbers.computeIfAbsent(value instanceof byte[] table ? ByteBuffer.wrap(table) : value, key -> {
                    constants.add(value);
                    return constants.size() - 1;
                });
        method.visitFieldInsn(Opcodes.GETSTATIC, NAME, "C" + number, Type.getDescriptor(value.getClass()));
    }

    private void writeDispatch(int methods) {
        MethodVisitor method = writer.visitMethod(0, "step", "(I)I", null, null);
        Label[] cases = Stream.generate(Label::new).limit(methods).toArray(Label[]::new);
        method.visitVarInsn(Opcodes.ILOAD, 1);
        method.visitLdcInsn(2 * STEPS_PER_METHOD);
        method.visitInsn(Opcodes.IDIV);
        method.visitTableSwitchInsn(0, methods - 1, cases[0], cases);
        for (int part = 0; part < methods; part++) {
            method.visitLabel(cases[part]);
            method.visitVarInsn(Opcodes.ALOAD, 0);
            method.visitVarInsn(Opcodes.ILOAD, 1);
            method.visitMethodInsn(Opcodes.INVOKESPECIAL, NAME, "part" + part, "(I)I", false);
            method.visitInsn(Opcodes.IRETURN);
        }
        end(method);
    }

    private void writeConstructor() {
        MethodVisitor method = writer.visitMethod(0, "<init>", CONSTRUCTOR, null, null);
        method.visitVarInsn(Opcodes.ALOAD, 0);
        method.visitVarInsn(Opcodes.ALOAD, 1);
        method.visitMethodInsn(Opcodes.INVOKESPECIAL, BASE, "<init>", CONSTRUCTOR, false);
        method.visitInsn(Opcodes.RETURN);
        end(method);
    }

    private void writeConstants() {
        MethodVisitor method = writer.visitMethod(Opcodes.ACC_STATIC, "<clinit>", "()V", null, null);
        String lookup = Type.getDescriptor(MethodHandles.Lookup.class);
        method.visitMethodInsn(
                Opcodes.INVOKESTATIC, Type.getInternalName(MethodHandles.class), "lookup", "()" + lookup, false);
        method.visitMethodInsn(
                Opcodes.INVOKESTATIC,
                Type.getInternalName(MachineClass.class),
                "constantsOf",
                "(" + lookup + ")[Ljava/lang/Object;",
                false);
        for (int number = 0; number < constants.size(); number++) {
            Type type = Type.getType(constants.get(number).getClass());
            writer.visitField(Opcodes.ACC_STATIC | Opcodes.ACC_FINAL, "C" + number, type.getDescriptor(), null, null);
            method.visitInsn(Opcodes.DUP);
            method.visitLdcInsn(number);
            method.visitInsn(Opcodes.AALOAD);
            method.visitTypeInsn(Opcodes.CHECKCAST, type.getInternalName());
            method.visitFieldInsn(Opcodes.PUTSTATIC, NAME, "C" + number, type.getDescriptor());
        }
        method.visitInsn(Opcodes.RETURN);
        end(method);
    }

    private static void end(MethodVisitor method) {
        method.visitMaxs(0, 0);
        method.visitEnd();
    }
}
