// The unit cube in n^3 equal hexahedra, with its lid at y = 1.
DefineConstant[ n = 32 ];

Point(1) = {0, 0, 0};
alongX[] = Extrude {1, 0, 0} { Point{1}; Layers{n}; };
floor[] = Extrude {0, 0, 1} { Curve{alongX[1]}; Layers{n}; Recombine; };
box[] = Extrude {0, 1, 0} { Surface{floor[1]}; Layers{n}; Recombine; };

Physical Surface("lid") = {box[0]};
Physical Surface("walls") = {floor[1], box[{2:5}]};
Physical Volume("fluid") = {box[1]};
