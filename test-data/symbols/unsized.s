# Assembly that states no sizes. See renamed.c.
    .text
    .globl typed, untyped
    .type typed, @function
typed:
    xor %eax, %eax
again:
    add $7000001, %eax
    jnc again
    ret
untyped:
    call private
    add $7000003, %eax
    ret
private:
    add $7000005, %eax
    ret
    .section .note.GNU-stack, "", @progbits
